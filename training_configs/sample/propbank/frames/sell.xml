<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="sell">
    <roleset id="sell.01" name="hand something over for money">
      <aliases>
        <alias pos="v">sell</alias>
        <alias pos="n">sale</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="Seller"/>
        <role n="1" f="PPT" descr="what is sold"/>
        <role n="2" f="GOL" descr="customer"/>
        <role n="3" f="VSP" descr="amount charged"/>
      </roles>
      <lexlinks>
        <lexlink resource="FrameNet" version="1.7" class="Commerce_sell"/>
      </lexlinks>
    </roleset>
  </predicate>
</frameset>
