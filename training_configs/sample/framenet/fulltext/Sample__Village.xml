<?xml version="1.0" encoding="UTF-8"?>
<fullTextAnnotation xmlns="http://framenet.icsi.berkeley.edu">
  <sentence ID="34">
    <text>Ana sold the horse to the farmer .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="NNP"/><label start="4" end="7" name="VBD"/><label start="9" end="11" name="DT"/><label start="13" end="17" name="NN"/><label start="19" end="20" name="TO"/><label start="22" end="24" name="DT"/><label start="26" end="31" name="NN"/><label start="33" end="33" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Commerce_sell" luName="sell.v">
      <layer rank="1" name="Target"><label start="4" end="7" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="2" name="Seller"/><label start="9" end="17" name="Goods"/><label start="19" end="31" name="Buyer"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="35">
    <text>The child bought some milk at the market .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="DT"/><label start="4" end="8" name="NN"/><label start="10" end="15" name="VBD"/><label start="17" end="20" name="DT"/><label start="22" end="25" name="NN"/><label start="27" end="28" name="IN"/><label start="30" end="32" name="DT"/><label start="34" end="39" name="NN"/><label start="41" end="41" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Commerce_buy" luName="buy.v">
      <layer rank="1" name="Target"><label start="10" end="15" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="8" name="Buyer"/><label start="17" end="25" name="Goods"/><label start="27" end="39" name="Place"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="36">
    <text>Lee gave the flowers to Ana .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="NNP"/><label start="4" end="7" name="VBD"/><label start="9" end="11" name="DT"/><label start="13" end="19" name="NNS"/><label start="21" end="22" name="TO"/><label start="24" end="26" name="NNP"/><label start="28" end="28" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Giving" luName="give.v">
      <layer rank="1" name="Target"><label start="4" end="7" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="2" name="Donor"/><label start="9" end="19" name="Theme"/><label start="21" end="26" name="Recipient"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="37">
    <text>The teacher drank some tea in the garden .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="DT"/><label start="4" end="10" name="NN"/><label start="12" end="16" name="VBD"/><label start="18" end="21" name="DT"/><label start="23" end="25" name="NN"/><label start="27" end="28" name="IN"/><label start="30" end="32" name="DT"/><label start="34" end="39" name="NN"/><label start="41" end="41" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Ingestion" luName="drink.v">
      <layer rank="1" name="Target"><label start="12" end="16" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="10" name="Ingestor"/><label start="18" end="25" name="Ingestibles"/><label start="27" end="39" name="Place"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="38">
    <text>Kim got to the harbour at noon .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="NNP"/><label start="4" end="6" name="VBD"/><label start="8" end="9" name="TO"/><label start="11" end="13" name="DT"/><label start="15" end="21" name="NN"/><label start="23" end="24" name="IN"/><label start="26" end="29" name="NN"/><label start="31" end="31" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Arriving" luName="get.v">
      <layer rank="1" name="Target"><label start="4" end="6" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="2" name="Theme"/><label start="8" end="21" name="Goal"/><label start="23" end="29" name="Time"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="39">
    <text>The train left Paris yesterday .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="DT"/><label start="4" end="8" name="NN"/><label start="10" end="13" name="VBD"/><label start="15" end="19" name="NNP"/><label start="21" end="29" name="NN"/><label start="31" end="31" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Departing" luName="leave.v">
      <layer rank="1" name="Target"><label start="10" end="13" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="8" name="Theme"/><label start="15" end="19" name="Source"/><label start="21" end="29" name="Time"/></layer>
    </annotationSet>
  </sentence>
</fullTextAnnotation>
