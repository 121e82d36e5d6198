<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="be">
    <roleset id="be.01" name="have a quality">
      <aliases>
        <alias pos="v">be</alias>
      </aliases>
      <roles>
        <role n="1" f="PPT" descr="what is described"/>
        <role n="2" f="PRD" descr="its quality"/>
      </roles>
    </roleset>
    <roleset id="be.03" name="the auxiliary of a passive or a progressive">
      <aliases>
        <alias pos="v">be</alias>
      </aliases>
      <roles/>
    </roleset>
  </predicate>
</frameset>
