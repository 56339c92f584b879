// Every export format, once: its name, which is also the ending of its files, and whether it is text.
// NAME.cpp defines `void export_NAME(const Selection&, const Sink&)`.
EXPORT_FORMAT(csv, true)
EXPORT_FORMAT(json, true)
EXPORT_FORMAT(xlsx, false)
