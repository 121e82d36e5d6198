<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="have">
    <roleset id="have.01" name="the auxiliary of a perfect">
      <aliases>
        <alias pos="v">have</alias>
      </aliases>
      <roles/>
    </roleset>
    <roleset id="have.03" name="be the owner of something">
      <aliases>
        <alias pos="v">have</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="who has it"/>
        <role n="1" f="PPT" descr="what is owned"/>
      </roles>
    </roleset>
  </predicate>
</frameset>
