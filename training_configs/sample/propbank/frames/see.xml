<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="see">
    <roleset id="see.01" name="notice with the eyes">
      <aliases>
        <alias pos="v">see</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="who sees"/>
        <role n="1" f="PPT" descr="what is seen"/>
      </roles>
    </roleset>
  </predicate>
</frameset>
