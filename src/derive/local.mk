libtvla3_a_SOURCES += \
  src/derive/closure.c src/derive/closure.h \
  src/derive/constraints.c src/derive/constraints.h \
  src/derive/differencing.h \
  src/derive/normal_form.c src/derive/normal_form.h \
  src/engine/focus.c src/engine/focus.h \
  src/engine/focus_plan.c src/engine/focus_plan.h \
  src/engine/focus_scan.c src/engine/focus_scan.h
