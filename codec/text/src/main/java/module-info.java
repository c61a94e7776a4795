/** Reads and writes CSV and JSON lines as Arrow streams. */
module io.arrowflux.text {
  requires transitive io.arrowflux.codec;
  requires de.siegmar.fastcsv;
  requires tools.jackson.core;

  exports io.arrowflux.text;
}
