<?xml version="1.0" encoding="UTF-8"?>
<fullTextAnnotation xmlns="http://framenet.icsi.berkeley.edu">
  <sentence ID="40">
    <text>Sam sold a small boat on Monday .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="NNP"/><label start="4" end="7" name="VBD"/><label start="9" end="9" name="DT"/><label start="11" end="15" name="JJ"/><label start="17" end="20" name="NN"/><label start="22" end="23" name="IN"/><label start="25" end="30" name="NNP"/><label start="32" end="32" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Commerce_sell" luName="sell.v">
      <layer rank="1" name="Target"><label start="4" end="7" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="2" name="Seller"/><label start="9" end="20" name="Goods"/><label start="22" end="30" name="Time"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="41">
    <text>The baker got the eggs from Kim .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="DT"/><label start="4" end="8" name="NN"/><label start="10" end="12" name="VBD"/><label start="14" end="16" name="DT"/><label start="18" end="21" name="NNS"/><label start="23" end="26" name="IN"/><label start="28" end="30" name="NNP"/><label start="32" end="32" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Commerce_buy" luName="get.v">
      <layer rank="1" name="Target"><label start="10" end="12" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="8" name="Buyer"/><label start="14" end="21" name="Goods"/><label start="23" end="30" name="Seller"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="42">
    <text>He left the car to Sam .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="1" name="PRP"/><label start="3" end="6" name="VBD"/><label start="8" end="10" name="DT"/><label start="12" end="14" name="NN"/><label start="16" end="17" name="TO"/><label start="19" end="21" name="NNP"/><label start="23" end="23" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Giving" luName="leave.v">
      <layer rank="1" name="Target"><label start="3" end="6" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="1" name="Donor"/><label start="8" end="14" name="Theme"/><label start="16" end="21" name="Recipient"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="43">
    <text>The children ate the cake yesterday .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="DT"/><label start="4" end="11" name="NNS"/><label start="13" end="15" name="VBD"/><label start="17" end="19" name="DT"/><label start="21" end="24" name="NN"/><label start="26" end="34" name="NN"/><label start="36" end="36" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Ingestion" luName="eat.v">
      <layer rank="1" name="Target"><label start="13" end="15" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="11" name="Ingestor"/><label start="17" end="24" name="Ingestibles"/><label start="26" end="34" name="Time"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="44">
    <text>We reached Oslo today .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="1" name="PRP"/><label start="3" end="9" name="VBD"/><label start="11" end="14" name="NNP"/><label start="16" end="20" name="NN"/><label start="22" end="22" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Arriving" luName="reach.v">
      <layer rank="1" name="Target"><label start="3" end="9" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="1" name="Theme"/><label start="11" end="14" name="Goal"/><label start="16" end="20" name="Time"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="45">
    <text>The farmer left the market .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="DT"/><label start="4" end="9" name="NN"/><label start="11" end="14" name="VBD"/><label start="16" end="18" name="DT"/><label start="20" end="25" name="NN"/><label start="27" end="27" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Departing" luName="leave.v">
      <layer rank="1" name="Target"><label start="11" end="14" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="9" name="Theme"/><label start="16" end="25" name="Source"/></layer>
    </annotationSet>
  </sentence>
</fullTextAnnotation>
