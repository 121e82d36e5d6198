<?xml version="1.0" encoding="UTF-8"?>
<lexUnit xmlns="http://framenet.icsi.berkeley.edu" ID="3" name="give.v" POS="V" frame="Giving">
  <sentence ID="50">
    <text>Kim will give the dog to Sam .</text>
    <annotationSet>
      <layer rank="1" name="Target"><label start="9" end="12" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="2" name="Donor"/><label start="14" end="20" name="Theme"/><label start="22" end="27" name="Recipient"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="51">
    <text>The teacher gave them new books .</text>
    <annotationSet>
      <layer rank="1" name="Target"><label start="12" end="15" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="10" name="Donor"/><label start="17" end="20" name="Recipient"/><label start="22" end="30" name="Theme"/></layer>
    </annotationSet>
  </sentence>
</lexUnit>
