<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="take_over">
    <roleset id="take_over.12" name="come to be in control of something">
      <aliases>
        <alias pos="v">take_over</alias>
        <alias pos="n">takeover</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="who gains control"/>
        <role n="1" f="PPT" descr="what is controlled"/>
      </roles>
    </roleset>
  </predicate>
</frameset>
