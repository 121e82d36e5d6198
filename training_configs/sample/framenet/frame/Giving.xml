<?xml version="1.0" encoding="UTF-8"?>
<frame xmlns="http://framenet.icsi.berkeley.edu" name="Giving">
  <definition>&lt;def-root&gt;A Donor hands a Theme to a Recipient.&lt;/def-root&gt;</definition>
  <FE name="Donor" coreType="Core"/>
  <FE name="Theme" coreType="Core"/>
  <FE name="Recipient" coreType="Core"/>
  <FE name="Place" coreType="Peripheral"/>
  <FE name="Time" coreType="Peripheral"/>
  <lexUnit name="give.v" POS="V"/>
  <lexUnit name="leave.v" POS="V"/>
</frame>
