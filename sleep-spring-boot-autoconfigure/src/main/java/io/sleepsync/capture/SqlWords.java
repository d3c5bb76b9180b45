package io.sleepsync.capture;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Splits SQL into lower-case words and punctuation, leaving out comments and literals. A quoted name keeps its opening
 * quote, so that it is never taken for a keyword. Any text is accepted, in one pass.
 */
final class SqlWords {

    private final String sql;
    private final List<String> words = new ArrayList<>();
    private int at;

    private SqlWords(String sql) {
        this.sql = sql;
    }

    static List<String> of(String sql) {
        SqlWords lexer = new SqlWords(sql);
        while (lexer.at < sql.length()) {
            lexer.next();
        }
        return lexer.words;
    }

    static String unquoted(String word) {
        return word.startsWith("\"") ? word.substring(1) : word;
    }

    private void next() {
        char c = sql.charAt(at);
        if (sql.startsWith("--", at) || sql.startsWith("//", at)) {
            while (at < sql.length() && sql.charAt(at) != '\n' && sql.charAt(at) != '\r') {
                at++;
            }
        } else if (sql.startsWith("/*", at)) {
            skipBlockComment();
        } else if (c == '\'') {
            skipQuoted(c, false);
        } else if (c == '"' || c == '`') {
            int start = at + 1;
            skipQuoted(c, false);
            String name = sql.substring(start, Math.max(start, Math.min(at, sql.length()) - 1));
            words.add('"' + name.replace("\"\"", "\"").toLowerCase(Locale.ROOT));
        } else if (c == '$') {
            skipDollarQuoted();
        } else if (isWordPart(c)) {
            word();
        } else {
            if (!isGap(c)) {
                words.add(String.valueOf(c));
            }
            at++;
        }
    }

    private void word() {
        int start = at;
        while (at < sql.length() && (isWordPart(sql.charAt(at)) || sql.charAt(at) == '$')) {
            at++;
        }
        String word = sql.substring(start, at).toLowerCase(Locale.ROOT);
        if (word.equals("e") && sql.startsWith("'", at)) {
            skipQuoted('\'', true);
        } else {
            words.add(word);
        }
    }

    private void skipQuoted(char quote, boolean backslashEscapes) {
        at++;
        while (at < sql.length()) {
            char c = sql.charAt(at++);
            if (backslashEscapes && c == '\\') {
                at++;
            } else if (c == quote) {
                if (at >= sql.length() || sql.charAt(at) != quote) {
                    return;
                }
                at++;
            }
        }
    }

    private void skipBlockComment() {
        int depth = 0;
        do {
            int change = sql.startsWith("/*", at) ? 1 : sql.startsWith("*/", at) ? -1 : 0;
            depth += change;
            at += change == 0 ? 1 : 2;
        } while (depth > 0 && at < sql.length());
    }

    private void skipDollarQuoted() {
        int end = at + 1;
        while (end < sql.length() && isWordPart(sql.charAt(end))) {
            end++;
        }
        if (sql.startsWith("$", end)) {
            String tag = sql.substring(at, end + 1);
            int close = sql.indexOf(tag, end + 1);
            at = close < 0 ? sql.length() : close + tag.length();
        } else {
            at = end;
        }
    }

    private static boolean isWordPart(char c) {
        return c == '_' || (c > 127 && !isGap(c)) || Character.isLetterOrDigit(c);
    }

    /** H2 also skips control characters and Unicode's spaces. */
    private static boolean isGap(char c) {
        return c <= ' ' || Character.isSpaceChar(c);
    }
}
