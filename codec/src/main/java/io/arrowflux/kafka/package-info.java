/** Batches as the values of Kafka records. Needs kafka-clients. */
@NullMarked
package io.arrowflux.kafka;

import org.jspecify.annotations.NullMarked;
