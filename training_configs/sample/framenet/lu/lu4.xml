<?xml version="1.0" encoding="UTF-8"?>
<lexUnit xmlns="http://framenet.icsi.berkeley.edu" ID="4" name="eat.v" POS="V" frame="Ingestion">
  <sentence ID="52">
    <text>Ana ate some eggs on Monday .</text>
    <annotationSet>
      <layer rank="1" name="Target"><label start="4" end="6" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="2" name="Ingestor"/><label start="8" end="16" name="Ingestibles"/><label start="18" end="26" name="Time"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="53">
    <text>They ate at the harbour .</text>
    <annotationSet>
      <layer rank="1" name="Target"><label start="5" end="7" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="3" name="Ingestor"/><label start="9" end="22" name="Place"/></layer>
    </annotationSet>
  </sentence>
</lexUnit>
