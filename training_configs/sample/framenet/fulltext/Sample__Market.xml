<?xml version="1.0" encoding="UTF-8"?>
<fullTextAnnotation xmlns="http://framenet.icsi.berkeley.edu">
  <sentence ID="1">
    <text>Kim sold the old car to Lee .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="NNP"/><label start="4" end="7" name="VBD"/><label start="9" end="11" name="DT"/><label start="13" end="15" name="JJ"/><label start="17" end="19" name="NN"/><label start="21" end="22" name="TO"/><label start="24" end="26" name="NNP"/><label start="28" end="28" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Commerce_sell" luName="sell.v">
      <layer rank="1" name="Target"><label start="4" end="7" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="2" name="Seller"/><label start="9" end="19" name="Goods"/><label start="21" end="26" name="Buyer"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="2">
    <text>The farmer sells fresh eggs at the market .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="DT"/><label start="4" end="9" name="NN"/><label start="11" end="15" name="VBZ"/><label start="17" end="21" name="JJ"/><label start="23" end="26" name="NNS"/><label start="28" end="29" name="IN"/><label start="31" end="33" name="DT"/><label start="35" end="40" name="NN"/><label start="42" end="42" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Commerce_sell" luName="sell.v">
      <layer rank="1" name="Target"><label start="11" end="15" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="9" name="Seller"/><label start="17" end="26" name="Goods"/><label start="28" end="40" name="Place"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="3">
    <text>She sold it yesterday .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="PRP"/><label start="4" end="7" name="VBD"/><label start="9" end="10" name="PRP"/><label start="12" end="20" name="NN"/><label start="22" end="22" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Commerce_sell" luName="sell.v">
      <layer rank="1" name="Target"><label start="4" end="7" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="2" name="Seller"/><label start="9" end="10" name="Goods"/><label start="12" end="20" name="Time"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="4">
    <text>They will sell the house on Friday .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="3" name="PRP"/><label start="5" end="8" name="MD"/><label start="10" end="13" name="VB"/><label start="15" end="17" name="DT"/><label start="19" end="23" name="NN"/><label start="25" end="26" name="IN"/><label start="28" end="33" name="NNP"/><label start="35" end="35" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Commerce_sell" luName="sell.v">
      <layer rank="1" name="Target"><label start="10" end="13" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="3" name="Seller"/><label start="15" end="23" name="Goods"/><label start="25" end="33" name="Time"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="5">
    <text>The baker sold a cake to the teacher .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="DT"/><label start="4" end="8" name="NN"/><label start="10" end="13" name="VBD"/><label start="15" end="15" name="DT"/><label start="17" end="20" name="NN"/><label start="22" end="23" name="TO"/><label start="25" end="27" name="DT"/><label start="29" end="35" name="NN"/><label start="37" end="37" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Commerce_sell" luName="sell.v">
      <layer rank="1" name="Target"><label start="10" end="13" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="8" name="Seller"/><label start="15" end="20" name="Goods"/><label start="22" end="35" name="Buyer"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="6">
    <text>Lee bought a red bike from Sam .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="NNP"/><label start="4" end="9" name="VBD"/><label start="11" end="11" name="DT"/><label start="13" end="15" name="JJ"/><label start="17" end="20" name="NN"/><label start="22" end="25" name="IN"/><label start="27" end="29" name="NNP"/><label start="31" end="31" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Commerce_buy" luName="buy.v">
      <layer rank="1" name="Target"><label start="4" end="9" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="2" name="Buyer"/><label start="11" end="20" name="Goods"/><label start="22" end="29" name="Seller"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="7">
    <text>The teacher buys books in Oslo .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="DT"/><label start="4" end="10" name="NN"/><label start="12" end="15" name="VBZ"/><label start="17" end="21" name="NNS"/><label start="23" end="24" name="IN"/><label start="26" end="29" name="NNP"/><label start="31" end="31" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Commerce_buy" luName="buy.v">
      <layer rank="1" name="Target"><label start="12" end="15" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="10" name="Buyer"/><label start="17" end="21" name="Goods"/><label start="23" end="29" name="Place"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="8">
    <text>We bought some apples today .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="1" name="PRP"/><label start="3" end="8" name="VBD"/><label start="10" end="13" name="DT"/><label start="15" end="20" name="NNS"/><label start="22" end="26" name="NN"/><label start="28" end="28" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Commerce_buy" luName="buy.v">
      <layer rank="1" name="Target"><label start="3" end="8" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="1" name="Buyer"/><label start="10" end="20" name="Goods"/><label start="22" end="26" name="Time"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="9">
    <text>Ana wanted to buy a horse .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="NNP"/><label start="4" end="9" name="VBD"/><label start="11" end="12" name="TO"/><label start="14" end="16" name="VB"/><label start="18" end="18" name="DT"/><label start="20" end="24" name="NN"/><label start="26" end="26" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Commerce_buy" luName="buy.v">
      <layer rank="1" name="Target"><label start="14" end="16" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="2" name="Buyer"/><label start="18" end="24" name="Goods"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="10">
    <text>He got the tickets at the station .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="1" name="PRP"/><label start="3" end="5" name="VBD"/><label start="7" end="9" name="DT"/><label start="11" end="17" name="NNS"/><label start="19" end="20" name="IN"/><label start="22" end="24" name="DT"/><label start="26" end="32" name="NN"/><label start="34" end="34" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Commerce_buy" luName="get.v">
      <layer rank="1" name="Target"><label start="3" end="5" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="1" name="Buyer"/><label start="7" end="17" name="Goods"/><label start="19" end="32" name="Place"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="11">
    <text>Sam got a new boat from the farmer .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="NNP"/><label start="4" end="6" name="VBD"/><label start="8" end="8" name="DT"/><label start="10" end="12" name="JJ"/><label start="14" end="17" name="NN"/><label start="19" end="22" name="IN"/><label start="24" end="26" name="DT"/><label start="28" end="33" name="NN"/><label start="35" end="35" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Commerce_buy" luName="get.v">
      <layer rank="1" name="Target"><label start="4" end="6" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="2" name="Buyer"/><label start="8" end="17" name="Goods"/><label start="19" end="33" name="Seller"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="12">
    <text>Ana gave a book to the child .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="NNP"/><label start="4" end="7" name="VBD"/><label start="9" end="9" name="DT"/><label start="11" end="14" name="NN"/><label start="16" end="17" name="TO"/><label start="19" end="21" name="DT"/><label start="23" end="27" name="NN"/><label start="29" end="29" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Giving" luName="give.v">
      <layer rank="1" name="Target"><label start="4" end="7" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="2" name="Donor"/><label start="9" end="14" name="Theme"/><label start="16" end="27" name="Recipient"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="13">
    <text>The baker gives bread to the children .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="DT"/><label start="4" end="8" name="NN"/><label start="10" end="14" name="VBZ"/><label start="16" end="20" name="NN"/><label start="22" end="23" name="TO"/><label start="25" end="27" name="DT"/><label start="29" end="36" name="NNS"/><label start="38" end="38" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Giving" luName="give.v">
      <layer rank="1" name="Target"><label start="10" end="14" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="8" name="Donor"/><label start="16" end="20" name="Theme"/><label start="22" end="36" name="Recipient"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="14">
    <text>They gave us some flowers .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="3" name="PRP"/><label start="5" end="8" name="VBD"/><label start="10" end="11" name="PRP"/><label start="13" end="16" name="DT"/><label start="18" end="24" name="NNS"/><label start="26" end="26" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Giving" luName="give.v">
      <layer rank="1" name="Target"><label start="5" end="8" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="3" name="Donor"/><label start="10" end="11" name="Recipient"/><label start="13" end="24" name="Theme"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="15">
    <text>The old farmer left the house to Kim .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="DT"/><label start="4" end="6" name="JJ"/><label start="8" end="13" name="NN"/><label start="15" end="18" name="VBD"/><label start="20" end="22" name="DT"/><label start="24" end="28" name="NN"/><label start="30" end="31" name="TO"/><label start="33" end="35" name="NNP"/><label start="37" end="37" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Giving" luName="leave.v">
      <layer rank="1" name="Target"><label start="15" end="18" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="13" name="Donor"/><label start="20" end="28" name="Theme"/><label start="30" end="35" name="Recipient"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="16">
    <text>She left the books to the teacher .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="PRP"/><label start="4" end="7" name="VBD"/><label start="9" end="11" name="DT"/><label start="13" end="17" name="NNS"/><label start="19" end="20" name="TO"/><label start="22" end="24" name="DT"/><label start="26" end="32" name="NN"/><label start="34" end="34" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Giving" luName="leave.v">
      <layer rank="1" name="Target"><label start="4" end="7" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="2" name="Donor"/><label start="9" end="17" name="Theme"/><label start="19" end="32" name="Recipient"/></layer>
    </annotationSet>
  </sentence>
  <sentence ID="17">
    <text>Kim bought a cake and ate it .</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN"><label start="0" end="2" name="NNP"/><label start="4" end="9" name="VBD"/><label start="11" end="11" name="DT"/><label start="13" end="16" name="NN"/><label start="18" end="20" name="CC"/><label start="22" end="24" name="VBD"/><label start="26" end="27" name="PRP"/><label start="29" end="29" name="."/></layer>
    </annotationSet>
    <annotationSet frameName="Commerce_buy" luName="buy.v">
      <layer rank="1" name="Target"><label start="4" end="9" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="2" name="Buyer"/><label start="11" end="16" name="Goods"/></layer>
    </annotationSet>
    <annotationSet frameName="Ingestion" luName="eat.v">
      <layer rank="1" name="Target"><label start="22" end="24" name="Target"/></layer>
      <layer rank="1" name="FE"><label start="0" end="2" name="Ingestor"/><label start="26" end="27" name="Ingestibles"/></layer>
    </annotationSet>
  </sentence>
</fullTextAnnotation>
