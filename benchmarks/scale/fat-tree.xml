<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- 256 nodes, 16 to a leaf switch, under 16 spine switches: full bisection. -->
<platform version="4.1">
  <zone id="world" routing="Full">
    <cluster id="nodes" prefix="node-" suffix="" radical="0-255" speed="1Gf" bw="10Gbps" lat="1us"
             topology="FAT_TREE" topo_parameters="2;16,16;1,16;1,1"
             loopback_bw="100Gbps" loopback_lat="0"/>
  </zone>
</platform>
