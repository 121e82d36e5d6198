<?xml version="1.0" encoding="UTF-8"?>
<lexUnit xmlns="http://framenet.icsi.berkeley.edu" ID="1" name="sell.v" POS="V" frame="Commerce_sell">
  <sentence ID="46">
    <text>He sells flowers in Paris .</text>
    <annotationSet>
      <layer rank="1" name="Target"><label start="3" end="7" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="1" name="Seller"/><label start="9" end="15" name="Goods"/><label start="17" end="24" name="Place"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="47">
    <text>We sold the tickets to them .</text>
    <annotationSet>
      <layer rank="1" name="Target"><label start="3" end="6" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="1" name="Seller"/><label start="8" end="18" name="Goods"/><label start="20" end="26" name="Buyer"/></layer>
    </annotationSet>
  </sentence>
</lexUnit>
