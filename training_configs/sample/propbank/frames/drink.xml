<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="drink">
    <roleset id="drink.01" name="swallow a liquid">
      <aliases>
        <alias pos="v">drink</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="who drinks"/>
        <role n="1" f="PPT" descr="what is drunk"/>
      </roles>
      <lexlinks>
        <lexlink resource="FrameNet" version="1.7" class="Ingestion"/>
      </lexlinks>
    </roleset>
  </predicate>
</frameset>
