package io.sleepsync.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class DeltaBodiesTest {

    private static final DocumentDelta.Row ROW = new DocumentDelta.Row(7, "/dogs", List.of(), "3", false);
    private static final Delta BIRTHDAY = DocumentDelta.between(
            ROW, bytes("{'age':3}"), bytes("{'age':4}"), Differences.EFFECTIVE, DeltaFormat.CHANGES);

    private static final String TRIPLE = "{'s':{'value':'http://s','type':'uri'},'p':{'value':'http://p','type':'uri'},"
            + "'o':{'value':'Rex','type':'literal','lang':'en'}}";
    private static final Delta UPDATE = GraphDelta.parse(
            9,
            bytes("{'query':'INSERT {}','potential':[],'effective':[{'graph':'http://g','inserts':[" + TRIPLE
                    + "],'deletes':[]}]}"),
            Differences.EFFECTIVE);

    @Test
    void writesADocumentInEachFormat() {
        assertThat(body(DeltaFormat.CHANGES, BIRTHDAY))
                .isEqualTo("{'feed':'/dogs','changes':[{'seq':7,'id':'3','deleted':false,"
                        + "'inserts':{'age':4},'deletes':{'age':3},'doc':{'age':4}}]}");
        assertThat(body(DeltaFormat.TRIPLES, BIRTHDAY))
                .isEqualTo("[{'graph':'/dogs','delta':{'inserts':[{'s':'/dogs/3','p':'age','o':'4'}],"
                        + "'deletes':[{'s':'/dogs/3','p':'age','o':'3'}]}}]");
        String start = "{'s':{'value':'/dogs/3','type':'uri'},'p':{'value':'age','type':'uri'},'o':{'value':";
        assertThat(body(DeltaFormat.TYPED_TRIPLES, BIRTHDAY))
                .isEqualTo("{'query':'','delta':[{'type':'effective','graph':'/dogs','inserts':[" + start
                        + "'4','type':'literal'}}],'deletes':[" + start + "'3','type':'literal'}}]}]}");
    }

    @Test
    void writesASparqlUpdateInEachFormat() {
        String delta = "'delta':[{'type':'effective','graph':'http://g','inserts':[" + TRIPLE + "],'deletes':[]}]";

        assertThat(body(DeltaFormat.TYPED_TRIPLES, UPDATE)).isEqualTo("{'query':'INSERT+%7B%7D'," + delta + "}");
        assertThat(body(DeltaFormat.CHANGES, UPDATE))
                .isEqualTo("{'feed':'/dogs','changes':[{'seq':9,'query':'INSERT {}'," + delta + "}]}");
        assertThat(body(DeltaFormat.TRIPLES, UPDATE))
                .isEqualTo("[{'graph':'http://g','delta':{'inserts':[{'s':'http://s','p':'http://p','o':'Rex'}],"
                        + "'deletes':[]}}]");
    }

    @Test
    void givesEachElementATripleAndKeepsAnIdInOneSegment() {
        DocumentDelta.Row row = new DocumentDelta.Row(1, "/dogs", List.of(), "a/b é", false);
        Delta delta = DocumentDelta.between(
                row,
                null,
                bytes("{'tags':['x',null,1.10],'home':{'n':1},'toy':null}"),
                Differences.POTENTIAL,
                DeltaFormat.CHANGES);

        assertThat(delta.graphs().get(0).inserts())
                .allMatch(triple -> triple.subject().value().equals("/dogs/a%2Fb%20%C3%A9"))
                .extracting(triple ->
                        triple.predicate().value() + "=" + triple.object().value())
                .containsExactly("tags=x", "tags=1.10", "home={\"n\":1}");
    }

    private static String body(DeltaFormat format, Delta delta) {
        byte[] body = new DeltaBodies("/dogs", format, Differences.EFFECTIVE).write(List.of(delta), false);
        return new String(body, UTF_8).replace('"', '\'');
    }

    private static byte[] bytes(String json) {
        return json.replace('\'', '"').getBytes(UTF_8);
    }
}
