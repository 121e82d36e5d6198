<?xml version="1.0" encoding="UTF-8"?>
<frame xmlns="http://framenet.icsi.berkeley.edu" name="Commerce_sell">
  <definition>&lt;def-root&gt;A Seller gives Goods to a Buyer, for money.&lt;/def-root&gt;</definition>
  <FE name="Seller" coreType="Core"/>
  <FE name="Goods" coreType="Core"/>
  <FE name="Buyer" coreType="Core"/>
  <FE name="Place" coreType="Peripheral"/>
  <FE name="Time" coreType="Peripheral"/>
  <lexUnit name="sell.v" POS="V"/>
</frame>
