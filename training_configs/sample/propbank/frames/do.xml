<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="do">
    <roleset id="do.01" name="the auxiliary of a negation or a question">
      <aliases>
        <alias pos="v">do</alias>
      </aliases>
      <roles/>
    </roleset>
  </predicate>
</frameset>
