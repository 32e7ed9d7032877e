package dev.wasserstein.internal.util;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import com.oracle.labs.mlrg.olcut.config.ConfigurationData;
import com.oracle.labs.mlrg.olcut.config.ConfigurationManager;
import com.oracle.labs.mlrg.olcut.config.protobuf.ProtoProvenanceSerialization;
import com.oracle.labs.mlrg.olcut.config.protobuf.protos.RootProvenanceProto;
import com.oracle.labs.mlrg.olcut.provenance.ObjectProvenance;
import com.oracle.labs.mlrg.olcut.provenance.ProvenanceUtil;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import java.util.zip.CRC32C;

/** Conversions between protocol buffers, arrays and lossless text. */
public final class Protos {
  private Protos() {}

  /** Returns the message as Base64 text. */
  public static String text(Message message) {
    return Base64.getEncoder().encodeToString(message.toByteArray());
  }

  /** Reads the text of {@link #text}; {@code what} names the content in the error. */
  public static <T> T parse(String text, Parser<T> parser, String what) {
    try {
      return parser.parseFrom(Base64.getDecoder().decode(text.strip()));
    } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
      throw new IllegalArgumentException("the text is not an encoded " + what, e);
    }
  }

  /** Returns the values in the form that a repeated field takes. */
  public static Iterable<Double> repeated(double[] values) {
    return () -> DoubleStream.of(values).iterator();
  }

  /** Returns the values of a repeated field. */
  public static double[] array(List<Double> values) {
    return values.stream().mapToDouble(Double::doubleValue).toArray();
  }

  /** Returns a provenance as a serialised message. */
  public static ByteString bytes(ObjectProvenance provenance) {
    return new ProtoProvenanceSerialization(false)
        .serializeToProto(ProvenanceUtil.marshalProvenance(provenance))
        .toByteString();
  }

  /** Reads the result of {@link #bytes}. */
  public static ObjectProvenance provenance(ByteString bytes)
      throws InvalidProtocolBufferException {
    return ProvenanceUtil.unmarshalProvenance(
        new ProtoProvenanceSerialization(false)
            .deserializeFromProto(RootProvenanceProto.parseFrom(bytes)));
  }

  /** Returns the CRC-32C that guards saved bytes. */
  public static int checksum(ByteBuffer content) {
    CRC32C crc = new CRC32C();
    crc.update(content);
    return (int) crc.getValue();
  }

  /** Unpacks a message that this process packed. */
  public static <T extends Message> T unpack(Any message, Class<T> type) {
    try {
      return message.unpack(type);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException("the message is no " + type.getSimpleName(), e);
    }
  }

  /** Rebuilds a configurable object from its provenance. */
  public static <T> T instantiate(ObjectProvenance provenance, Class<T> type) {
    List<ConfigurationData> configuration = ProvenanceUtil.extractConfiguration(provenance);
    try (ConfigurationManager manager = new ConfigurationManager()) {
      manager.addConfiguration(configuration);
      return type.cast(manager.lookup(configuration.getFirst().getName()));
    }
  }

  /** Returns a new copy of the first object of a type that a provenance records, at any depth. */
  public static <T> Optional<T> findConfigured(ObjectProvenance provenance, Class<T> type) {
    return findProvenance(provenance, listSubclasses(type).map(Class::getName).toList())
        .map(found -> instantiate(found, type));
  }

  private static Stream<Class<?>> listSubclasses(Class<?> type) {
    return type.isSealed()
        ? Stream.of(type.getPermittedSubclasses()).flatMap(Protos::listSubclasses)
        : Stream.of(type);
  }

  private static Optional<ObjectProvenance> findProvenance(
      ObjectProvenance provenance, List<String> classNames) {
    return classNames.contains(provenance.getClassName())
        ? Optional.of(provenance)
        : StreamSupport.stream(provenance.spliterator(), false)
            .flatMap(field ->
                field.getB() instanceof ObjectProvenance inner
                    ? findProvenance(inner, classNames).stream()
                    : Stream.empty())
            .findFirst();
  }
}
