<?xml version="1.0"?>
<labwc_config>
  <core><gap>8</gap></core>
  <placement><policy>cascade</policy></placement>
  <theme>
    <cornerRadius>8</cornerRadius>
    <titlebar><layout>:iconify,max,close</layout></titlebar>
    <font><name>Inter Variable</name><size>10</size></font>
  </theme>
  <windowRules>
    <!-- Clear of the notifications, which come at the right. -->
    <windowRule identifier="yantrik-companion"><action name="MoveTo" x="48" y="76"/></windowRule>
  </windowRules>
  <keyboard>
    <default/>
    <keybind key="W-Return"><action name="Execute" command="foot"/></keybind>
    <keybind key="W-space"><action name="Execute" command="fuzzel"/></keybind>
    <keybind key="W-y"><action name="Execute" command="/usr/libexec/yantrik-desktop/open companion"/></keybind>
    <keybind key="W-c"><action name="Execute" command="/usr/libexec/yantrik-desktop/open console"/></keybind>
    <keybind key="W-b"><action name="Execute" command="/usr/libexec/yantrik-desktop/open browser"/></keybind>
    <keybind key="W-n"><action name="Execute" command="swaync-client --toggle-panel --skip-wait"/></keybind>
    <keybind key="W-Escape"><action name="Execute" command="/usr/libexec/yantrik-desktop/leave"/></keybind>
    <keybind key="Print"><action name="Execute" command="grim"/></keybind>
  </keyboard>
  <libinput><device category="touchpad"><tap>yes</tap></device></libinput>
</labwc_config>
