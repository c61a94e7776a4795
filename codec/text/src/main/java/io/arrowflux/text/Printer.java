package io.arrowflux.text;

import io.arrowflux.column.RecordBatch;

/** Turns rows into text. Several threads may call it at once. */
interface Printer {
  default String header() {
    return "";
  }

  String print(RecordBatch rows);
}
