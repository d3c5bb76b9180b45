package io.sleepsync.sparql;

import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.jena.sparql.lang.arq.javacc.ARQParserTokenManager;
import org.apache.jena.sparql.lang.arq.javacc.SimpleCharStream;
import org.apache.jena.sparql.lang.arq.javacc.Token;
import org.apache.jena.sparql.lang.arq.javacc.TokenMgrError;

/** Jena's tokenizer, which here also keeps each operation's source and supplies a {@code WHERE {}} that was left out. */
final class UpdateTokens extends ARQParserTokenManager {

    private static final int HEAD_CHARACTERS = 65_536;

    /** A word that starts an update, or an escaped letter, which could be part of one. */
    private static final Pattern UPDATE_WORD = Pattern.compile(
            "(?i)(?<![\\w?$:/#-])(insert|delete|modify|load|clear|create|drop|add|copy|move)\\b|\\\\u(0000)?00[4-7]");

    private final String usingClauses;
    private final List<Operation.Source> sources = new ArrayList<>();
    private final Deque<Token> ahead = new ArrayDeque<>();
    private Draft draft = new Draft();

    /** The clauses go in front of each operation's WHERE, in its source. */
    UpdateTokens(String text, String usingClauses) {
        // Jena grows this buffer in small steps, which takes quadratic time for a long literal.
        super(new SimpleCharStream(new StringReader(text), 1, 1, text.length() + 4096));
        this.usingClauses = usingClauses;
    }

    /** Errs towards yes for a text in a store's own dialect, so that the parser refuses it and it cannot write unseen. */
    static boolean isUpdate(String text) {
        return !startsAsQuery(text) && UPDATE_WORD.matcher(text).find();
    }

    private static boolean startsAsQuery(String text) {
        UpdateTokens tokens = new UpdateTokens(text.substring(0, Math.min(text.length(), HEAD_CHARACTERS)), "");
        try {
            int kind;
            do {
                kind = tokens.getNextToken().kind;
            } while (isDeclaration(kind));
            return kind == SELECT || kind == CONSTRUCT || kind == DESCRIBE || kind == ASK;
        } catch (TokenMgrError e) {
            return false;
        }
    }

    /** One for each operation read so far. */
    List<Operation.Source> sources() {
        return sources;
    }

    @Override
    public Token getNextToken() {
        Token token = ahead.isEmpty() ? super.getNextToken() : ahead.remove();
        boolean endsOperation = token.kind == EOF || (token.kind == SEMICOLON && draft.depth == 0);
        if (!endsOperation) {
            if (token.kind == WHERE && draft.depth == 0) {
                draft.text.append(usingClauses);
            }
            draft.add(token);
        } else if (draft.lacksWhere()) {
            ahead.addAll(List.of(new Token(WHERE, "WHERE"), new Token(LBRACE, "{"), new Token(RBRACE, "}"), token));
            return getNextToken();
        } else if (!draft.text.isEmpty()) {
            sources.add(new Operation.Source(
                    draft.declarations.toString(), draft.text.toString(), draft.repeatable, draft.callsService));
            draft = new Draft();
        }
        return token;
    }

    private static boolean isDeclaration(int kind) {
        return switch (kind) {
            case BOM, BASE, PREFIX, PNAME_NS, IRIref, VERSION, STRING_LITERAL1, STRING_LITERAL2 -> true;
            default -> false;
        };
    }

    /** The operation being read. */
    private static final class Draft {

        private final StringBuilder declarations = new StringBuilder();
        private final StringBuilder text = new StringBuilder();
        private int depth;
        private boolean hasTemplate;
        private boolean hasWhereOrVariable;
        private boolean repeatable = true;
        private boolean callsService;

        void add(Token token) {
            (text.isEmpty() && isDeclaration(token.kind) ? declarations : text)
                    .append(token.image)
                    .append(' ');
            switch (token.kind) {
                case LBRACE -> depth++;
                case RBRACE -> depth--;
                case INSERT, DELETE -> hasTemplate = true;
                case WHERE, VAR1, VAR2 -> hasWhereOrVariable = true;
                case NOW, RAND, UUID, STRUUID, LIMIT, OFFSET, REDUCED, SAMPLE, GROUP_CONCAT -> repeatable = false;
                case SERVICE -> callsService = true;
                default -> {}
            }
        }

        /** With a variable, the missing clause is a mistake that the parser should report. */
        boolean lacksWhere() {
            return hasTemplate && !hasWhereOrVariable && depth == 0;
        }
    }
}
