<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="give">
    <roleset id="give.01" name="let someone have something">
      <aliases>
        <alias pos="v">give</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="donor"/>
        <role n="1" f="PPT" descr="gift"/>
        <role n="2" f="GOL" descr="who receives it"/>
      </roles>
      <lexlinks>
        <lexlink resource="FrameNet" version="1.7" class="Giving"/>
      </lexlinks>
    </roleset>
  </predicate>
  <predicate lemma="give_back">
    <roleset id="give_back.03" name="hand something to whoever had it before">
      <aliases>
        <alias pos="v">give_back</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="who returns it"/>
        <role n="1" f="PPT" descr="what is returned"/>
        <role n="2" f="GOL" descr="earlier owner"/>
      </roles>
    </roleset>
  </predicate>
</frameset>
