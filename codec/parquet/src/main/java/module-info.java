/** Reads and writes Parquet as Arrow streams. */
module io.arrowflux.parquet {
  requires transitive io.arrowflux.codec;
  requires org.lz4.java;
  requires org.xerial.snappy;
  requires parquet.format.structures;

  exports io.arrowflux.parquet;
}
