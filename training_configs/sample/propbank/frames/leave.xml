<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="leave">
    <roleset id="leave.11" name="go away from a place">
      <aliases>
        <alias pos="v">leave</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="who goes"/>
        <role n="1" f="DIR" descr="where from"/>
      </roles>
      <lexlinks>
        <lexlink resource="FrameNet" version="1.7" class="Departing"/>
      </lexlinks>
    </roleset>
    <roleset id="leave.02" name="pass something on to someone">
      <aliases>
        <alias pos="v">leave</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="who passes it on"/>
        <role n="1" f="PPT" descr="what is passed on"/>
        <role n="2" f="GOL" descr="heir"/>
      </roles>
      <lexlinks>
        <lexlink resource="FrameNet" version="1.7" class="Giving"/>
      </lexlinks>
    </roleset>
  </predicate>
</frameset>
