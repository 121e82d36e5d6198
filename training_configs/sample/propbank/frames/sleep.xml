<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="sleep">
    <roleset id="sleep.01" name="be asleep">
      <aliases>
        <alias pos="v">sleep</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="who is asleep"/>
      </roles>
    </roleset>
  </predicate>
</frameset>
