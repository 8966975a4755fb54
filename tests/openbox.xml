<?xml version="1.0" encoding="UTF-8"?>
<!-- A binding on a window freezes the pointer until openbox has seen the click, which loses the moves that
     xdotool makes meanwhile. With no bindings at all it adds its own, so here is one that is never used. -->
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <mouse>
    <context name="Root">
      <mousebind button="A-Middle" action="Press"><action name="Focus"/></mousebind>
    </context>
  </mouse>
</openbox_config>
