<?xml version="1.0" encoding="UTF-8"?>
<frame xmlns="http://framenet.icsi.berkeley.edu" name="Departing">
  <definition>&lt;def-root&gt;A Theme moves away from a Source.&lt;/def-root&gt;</definition>
  <FE name="Theme" coreType="Core"/>
  <FE name="Source" coreType="Core"/>
  <FE name="Time" coreType="Peripheral"/>
  <lexUnit name="leave.v" POS="V"/>
</frame>
