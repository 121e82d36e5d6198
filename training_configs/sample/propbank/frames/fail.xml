<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="fail">
    <roleset id="fail.01" name="not manage to do something">
      <aliases>
        <alias pos="v">fail</alias>
      </aliases>
      <roles>
        <role n="1" f="PPT" descr="who does not manage"/>
        <role n="2" f="PRD" descr="what is not done"/>
      </roles>
    </roleset>
  </predicate>
</frameset>
