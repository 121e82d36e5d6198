<?xml version="1.0" encoding="UTF-8"?>
<lexUnit xmlns="http://framenet.icsi.berkeley.edu" ID="5" name="reach.v" POS="V" frame="Arriving">
  <sentence ID="54">
    <text>She reached the house .</text>
    <annotationSet>
      <layer rank="1" name="Target"><label start="4" end="10" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="2" name="Theme"/><label start="12" end="20" name="Goal"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="55">
    <text>The children reached the garden at noon .</text>
    <annotationSet>
      <layer rank="1" name="Target"><label start="13" end="19" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="11" name="Theme"/><label start="21" end="30" name="Goal"/><label start="32" end="38" name="Time"/></layer>
    </annotationSet>
  </sentence>
</lexUnit>
