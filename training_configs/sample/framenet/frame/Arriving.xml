<?xml version="1.0" encoding="UTF-8"?>
<frame xmlns="http://framenet.icsi.berkeley.edu" name="Arriving">
  <definition>&lt;def-root&gt;A Theme reaches a Goal.&lt;/def-root&gt;</definition>
  <FE name="Theme" coreType="Core"/>
  <FE name="Goal" coreType="Core"/>
  <FE name="Time" coreType="Peripheral"/>
  <lexUnit name="reach.v" POS="V"/>
  <lexUnit name="get.v" POS="V"/>
</frame>
