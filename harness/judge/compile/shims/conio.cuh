// Stands in for conio.h, which programs use to keep a Windows console open. A key has always been pressed.
#pragma once

static inline int getch(void) {
  return '\r';
}
static inline int _getch(void) {
  return '\r';
}
static inline int getche(void) {
  return '\r';
}
static inline int _getche(void) {
  return '\r';
}
static inline int kbhit(void) {
  return 1;
}
static inline int _kbhit(void) {
  return 1;
}
static inline void clrscr(void) {}
