<?xml version="1.0" encoding="UTF-8"?>
<frame xmlns="http://framenet.icsi.berkeley.edu" name="Commerce_buy">
  <definition>&lt;def-root&gt;A Buyer gets Goods from a Seller, for money.&lt;/def-root&gt;</definition>
  <FE name="Buyer" coreType="Core"/>
  <FE name="Goods" coreType="Core"/>
  <FE name="Seller" coreType="Peripheral"/>
  <FE name="Place" coreType="Peripheral"/>
  <FE name="Time" coreType="Peripheral"/>
  <lexUnit name="buy.v" POS="V"/>
  <lexUnit name="get.v" POS="V"/>
</frame>
