package io.arrowflux;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a stream that have one key, or one hash.
 *
 * @param key the key columns' natural values or, in a partition by hash, its number alone
 * @param stream its rows in their order, to be subscribed to once
 */
public record Partition(List<@Nullable Object> key, ArrowStream stream) {}
