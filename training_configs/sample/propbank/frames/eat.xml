<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="eat">
    <roleset id="eat.01" name="swallow food">
      <aliases>
        <alias pos="v">eat</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="who eats"/>
        <role n="1" f="PPT" descr="food"/>
      </roles>
      <lexlinks>
        <lexlink resource="FrameNet" version="1.7" class="Ingestion"/>
      </lexlinks>
    </roleset>
  </predicate>
</frameset>
