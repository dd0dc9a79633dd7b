<?xml version="1.0"?>
<openbox_menu>
  <menu id="root-menu">
    <item label="Companion"><action name="Execute" command="/usr/libexec/yantrik-desktop/open companion"/></item>
    <item label="Console"><action name="Execute" command="/usr/libexec/yantrik-desktop/open console"/></item>
    <item label="Terminal"><action name="Execute" command="foot"/></item>
    <item label="All apps"><action name="Execute" command="fuzzel"/></item>
    <separator/>
    <item label="Leave"><action name="Execute" command="/usr/libexec/yantrik-desktop/leave"/></item>
  </menu>
  <menu id="client-menu">
    <item label="Minimise"><action name="Iconify"/></item>
    <item label="Maximise"><action name="ToggleMaximize"/></item>
    <item label="Always on top"><action name="ToggleAlwaysOnTop"/></item>
    <item label="Close"><action name="Close"/></item>
  </menu>
</openbox_menu>
