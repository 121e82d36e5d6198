<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="want">
    <roleset id="want.01" name="wish for something">
      <aliases>
        <alias pos="v">want</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="who wishes"/>
        <role n="1" f="PPT" descr="what is wished for"/>
      </roles>
    </roleset>
  </predicate>
</frameset>
