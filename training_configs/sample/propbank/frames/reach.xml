<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="reach">
    <roleset id="reach.01" name="get as far as a place">
      <aliases>
        <alias pos="v">reach</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="traveller"/>
        <role n="1" f="GOL" descr="where to"/>
      </roles>
      <lexlinks>
        <lexlink resource="FrameNet" version="1.7" class="Arriving"/>
      </lexlinks>
    </roleset>
  </predicate>
</frameset>
