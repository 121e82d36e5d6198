<?xml version="1.0" encoding="UTF-8"?>
<fullTextAnnotation xmlns="http://framenet.icsi.berkeley.edu">
  <sentence ID="18">
    <text>The child ate the soup in the kitchen .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="DT"/><label start="4" end="8" name="NN"/><label start="10" end="12" name="VBD"/><label start="14" end="16" name="DT"/><label start="18" end="21" name="NN"/><label start="23" end="24" name="IN"/><label start="26" end="28" name="DT"/><label start="30" end="36" name="NN"/><label start="38" end="38" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Ingestion" luName="eat.v">
      <layer rank="1" name="Target"><label start="10" end="12" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="8" name="Ingestor"/><label start="14" end="21" name="Ingestibles"/><label start="23" end="36" name="Place"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="19">
    <text>Sam drinks tea at noon .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="NNP"/><label start="4" end="9" name="VBZ"/><label start="11" end="13" name="NN"/><label start="15" end="16" name="IN"/><label start="18" end="21" name="NN"/><label start="23" end="23" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Ingestion" luName="drink.v">
      <layer rank="1" name="Target"><label start="4" end="9" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="2" name="Ingestor"/><label start="11" end="13" name="Ingestibles"/><label start="15" end="21" name="Time"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="20">
    <text>The dog drank the milk .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="DT"/><label start="4" end="6" name="NN"/><label start="8" end="12" name="VBD"/><label start="14" end="16" name="DT"/><label start="18" end="21" name="NN"/><label start="23" end="23" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Ingestion" luName="drink.v">
      <layer rank="1" name="Target"><label start="8" end="12" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="6" name="Ingestor"/><label start="14" end="21" name="Ingestibles"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="21">
    <text>We will eat fresh bread today .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="1" name="PRP"/><label start="3" end="6" name="MD"/><label start="8" end="10" name="VB"/><label start="12" end="16" name="JJ"/><label start="18" end="22" name="NN"/><label start="24" end="28" name="NN"/><label start="30" end="30" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Ingestion" luName="eat.v">
      <layer rank="1" name="Target"><label start="8" end="10" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="1" name="Ingestor"/><label start="12" end="22" name="Ingestibles"/><label start="24" end="28" name="Time"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="22">
    <text>The horse eats apples in the garden .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="DT"/><label start="4" end="8" name="NN"/><label start="10" end="13" name="VBZ"/><label start="15" end="20" name="NNS"/><label start="22" end="23" name="IN"/><label start="25" end="27" name="DT"/><label start="29" end="34" name="NN"/><label start="36" end="36" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Ingestion" luName="eat.v">
      <layer rank="1" name="Target"><label start="10" end="13" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="8" name="Ingestor"/><label start="15" end="20" name="Ingestibles"/><label start="22" end="34" name="Place"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="23">
    <text>The train reached Paris at noon .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="DT"/><label start="4" end="8" name="NN"/><label start="10" end="16" name="VBD"/><label start="18" end="22" name="NNP"/><label start="24" end="25" name="IN"/><label start="27" end="30" name="NN"/><label start="32" end="32" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Arriving" luName="reach.v">
      <layer rank="1" name="Target"><label start="10" end="16" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="8" name="Theme"/><label start="18" end="22" name="Goal"/><label start="24" end="30" name="Time"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="24">
    <text>Lee reached the village on Monday .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="NNP"/><label start="4" end="10" name="VBD"/><label start="12" end="14" name="DT"/><label start="16" end="22" name="NN"/><label start="24" end="25" name="IN"/><label start="27" end="32" name="NNP"/><label start="34" end="34" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Arriving" luName="reach.v">
      <layer rank="1" name="Target"><label start="4" end="10" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="2" name="Theme"/><label start="12" end="22" name="Goal"/><label start="24" end="32" name="Time"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="25">
    <text>The small boat will reach the harbour .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="DT"/><label start="4" end="8" name="JJ"/><label start="10" end="13" name="NN"/><label start="15" end="18" name="MD"/><label start="20" end="24" name="VB"/><label start="26" end="28" name="DT"/><label start="30" end="36" name="NN"/><label start="38" end="38" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Arriving" luName="reach.v">
      <layer rank="1" name="Target"><label start="20" end="24" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="13" name="Theme"/><label start="26" end="36" name="Goal"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="26">
    <text>They got to the station yesterday .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="3" name="PRP"/><label start="5" end="7" name="VBD"/><label start="9" end="10" name="TO"/><label start="12" end="14" name="DT"/><label start="16" end="22" name="NN"/><label start="24" end="32" name="NN"/><label start="34" end="34" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Arriving" luName="get.v">
      <layer rank="1" name="Target"><label start="5" end="7" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="3" name="Theme"/><label start="9" end="22" name="Goal"/><label start="24" end="32" name="Time"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="27">
    <text>The bus got to Lima .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="DT"/><label start="4" end="6" name="NN"/><label start="8" end="10" name="VBD"/><label start="12" end="13" name="TO"/><label start="15" end="18" name="NNP"/><label start="20" end="20" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Arriving" luName="get.v">
      <layer rank="1" name="Target"><label start="8" end="10" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="6" name="Theme"/><label start="12" end="18" name="Goal"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="28">
    <text>The bus left the station at noon .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="DT"/><label start="4" end="6" name="NN"/><label start="8" end="11" name="VBD"/><label start="13" end="15" name="DT"/><label start="17" end="23" name="NN"/><label start="25" end="26" name="IN"/><label start="28" end="31" name="NN"/><label start="33" end="33" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Departing" luName="leave.v">
      <layer rank="1" name="Target"><label start="8" end="11" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="6" name="Theme"/><label start="13" end="23" name="Source"/><label start="25" end="31" name="Time"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="29">
    <text>Ana left Oslo on Friday .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="NNP"/><label start="4" end="7" name="VBD"/><label start="9" end="12" name="NNP"/><label start="14" end="15" name="IN"/><label start="17" end="22" name="NNP"/><label start="24" end="24" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Departing" luName="leave.v">
      <layer rank="1" name="Target"><label start="4" end="7" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="2" name="Theme"/><label start="9" end="12" name="Source"/><label start="14" end="22" name="Time"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="30">
    <text>The boat leaves the harbour today .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="DT"/><label start="4" end="7" name="NN"/><label start="9" end="14" name="VBZ"/><label start="16" end="18" name="DT"/><label start="20" end="26" name="NN"/><label start="28" end="32" name="NN"/><label start="34" end="34" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Departing" luName="leave.v">
      <layer rank="1" name="Target"><label start="9" end="14" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="7" name="Theme"/><label start="16" end="26" name="Source"/><label start="28" end="32" name="Time"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="31">
    <text>He wanted to leave the village .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="1" name="PRP"/><label start="3" end="8" name="VBD"/><label start="10" end="11" name="TO"/><label start="13" end="17" name="VB"/><label start="19" end="21" name="DT"/><label start="23" end="29" name="NN"/><label start="31" end="31" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Departing" luName="leave.v">
      <layer rank="1" name="Target"><label start="13" end="17" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="1" name="Theme"/><label start="19" end="29" name="Source"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="32">
    <text>Sam left Lima and reached Paris .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="NNP"/><label start="4" end="7" name="VBD"/><label start="9" end="12" name="NNP"/><label start="14" end="16" name="CC"/><label start="18" end="24" name="VBD"/><label start="26" end="30" name="NNP"/><label start="32" end="32" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Departing" luName="leave.v">
      <layer rank="1" name="Target"><label start="4" end="7" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="2" name="Theme"/><label start="9" end="12" name="Source"/></layer>
    </annotationSet>
    <annotationSet frameName="Arriving" luName="reach.v">
      <layer rank="1" name="Target"><label start="18" end="24" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="2" name="Theme"/><label start="26" end="30" name="Goal"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="33">
    <text>Lee sold the bike and bought a car .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="NNP"/><label start="4" end="7" name="VBD"/><label start="9" end="11" name="DT"/><label start="13" end="16" name="NN"/><label start="18" end="20" name="CC"/><label start="22" end="27" name="VBD"/><label start="29" end="29" name="DT"/><label start="31" end="33" name="NN"/><label start="35" end="35" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Commerce_sell" luName="sell.v">
      <layer rank="1" name="Target"><label start="4" end="7" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="2" name="Seller"/><label start="9" end="16" name="Goods"/></layer>
    </annotationSet>
    <annotationSet frameName="Commerce_buy" luName="buy.v">
      <layer rank="1" name="Target"><label start="22" end="27" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="2" name="Buyer"/><label start="29" end="33" name="Goods"/></layer>
    </annotationSet>
  </sentence>
</fullTextAnnotation>
