<?xml version="1.0" encoding="UTF-8"?>
<lexUnit xmlns="http://framenet.icsi.berkeley.edu" ID="2" name="buy.v" POS="V" frame="Commerce_buy">
  <sentence ID="48">
    <text>She bought the house from the baker .</text>
    <annotationSet>
      <layer rank="1" name="Target"><label start="4" end="9" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="2" name="Buyer"/><label start="11" end="19" name="Goods"/><label start="21" end="34" name="Seller"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="49">
    <text>They will buy a bus .</text>
    <annotationSet>
      <layer rank="1" name="Target"><label start="10" end="12" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="3" name="Buyer"/><label start="14" end="18" name="Goods"/></layer>
    </annotationSet>
  </sentence>
</lexUnit>
