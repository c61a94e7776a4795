package io.arrowflux.sql.session;

import java.util.regex.Pattern;

/** What can be told of a statement from its words. */
public final class Statements {
  private static final String START = "(?is)(?:\\s|\\(|--[^\\n]*+|/\\*.*?\\*/)*+";
  private static final Pattern READS =
      Pattern.compile(START + "(select|values|table|show|describe|with)\\b");
  private static final Pattern MAY_WRITE =
      Pattern.compile("(?i)\\b(insert|update|delete|merge|into)\\b|;\\s*+[^\\s;]");

  /** Matches only up to the first thing that databases quote or comment differently. */
  private static final Pattern PLAIN_TEXT =
      Pattern.compile("\\G([^'\"`\\\\$#/\\[-]*+)'[^'\\\\]*+'");

  private static final Pattern OUTSIDE_TRANSACTIONS =
      Pattern.compile(
          START + "(vacuum|pragma|attach|detach|checkpoint|begin|start|commit|rollback)\\b");

  private Statements() {}

  /** Whether it is one plain query. In doubt it is not. */
  public static boolean onlyReads(String sql) {
    return READS.matcher(sql).lookingAt()
        && !MAY_WRITE.matcher(PLAIN_TEXT.matcher(sql).replaceAll("$1 ")).find();
  }

  public static boolean refusesTransactions(String sql) {
    return OUTSIDE_TRANSACTIONS.matcher(sql).lookingAt();
  }
}
