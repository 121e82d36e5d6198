<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="buy">
    <roleset id="buy.01" name="get something by paying for it">
      <aliases>
        <alias pos="v">buy</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="purchaser"/>
        <role n="1" f="PPT" descr="what is bought"/>
        <role n="2" f="DIR" descr="vendor"/>
        <role n="3" f="VSP" descr="amount spent"/>
      </roles>
      <lexlinks>
        <lexlink resource="FrameNet" version="1.7" class="Commerce_buy"/>
      </lexlinks>
    </roleset>
  </predicate>
</frameset>
