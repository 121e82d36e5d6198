<?xml version="1.0" encoding="UTF-8"?>
<frame xmlns="http://framenet.icsi.berkeley.edu" name="Ingestion">
  <definition>&lt;def-root&gt;An Ingestor eats or drinks the Ingestibles.&lt;/def-root&gt;</definition>
  <FE name="Ingestor" coreType="Core"/>
  <FE name="Ingestibles" coreType="Core"/>
  <FE name="Place" coreType="Peripheral"/>
  <FE name="Time" coreType="Peripheral"/>
  <lexUnit name="eat.v" POS="V"/>
  <lexUnit name="drink.v" POS="V"/>
</frame>
