/**
 * Record batches as Kafka values, so that a group of consumers can share a feed between machines.
 */
@NullMarked
package io.arrowflux.examples.kafka;

import org.jspecify.annotations.NullMarked;
