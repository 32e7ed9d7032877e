package dev.wasserstein.internal.model;

import static dev.wasserstein.internal.util.Checks.require;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.wasserstein.internal.protos.SealedProto;
import dev.wasserstein.internal.util.AtomicFile;
import dev.wasserstein.internal.util.Protos;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectStreamException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import org.tribuo.Model;
import org.tribuo.Output;
import org.tribuo.impl.ModelDataCarrier;
import org.tribuo.protos.core.ModelDataProto;
import org.tribuo.protos.core.ModelProto;

/** The envelope of a saved model: Tribuo's own, around versioned content with a checksum. */
public final class ModelEnvelope {
  /** The version of the saved form of every kind of model. */
  public static final int VERSION = 2;

  /** What a Java-serialized model consists of. */
  private static final ObjectInputFilter MODEL_CLASSES =
      ObjectInputFilter.Config.createFilter(
          "maxdepth=8;dev.wasserstein.**;com.google.protobuf.*;org.tribuo.protos.**;!*");

  private ModelEnvelope() {}

  /** Stands in for a model under Java serialization, which thereby uses the versioned form too. */
  public record SerialForm(ModelProto proto) implements Serializable {
    private Object readResolve() {
      return Model.deserialize(proto);
    }
  }

  /** Returns a model's content in its envelope. */
  public static ModelProto wrapWithChecksum(Model<?> model, Message message) {
    ByteString content = message.toByteString();
    SealedProto sealed =
        SealedProto.newBuilder()
            .setContent(content)
            .setChecksum(Protos.checksum(content.asReadOnlyByteBuffer()))
            .build();
    return ModelProto.newBuilder()
        .setClassName(model.getClass().getName())
        .setVersion(VERSION)
        .setSerializedData(Any.pack(sealed))
        .build();
  }

  /** Returns the content, once its version and checksum are checked. */
  public static ByteString unwrap(int version, Any message) throws InvalidProtocolBufferException {
    require(
        version >= 1 && version <= VERSION,
        "it has format version %d, and this release reads versions 1 to %d",
        version,
        VERSION);
    SealedProto sealed = message.unpack(SealedProto.class);
    require(
        Protos.checksum(sealed.getContent().asReadOnlyByteBuffer()) == sealed.getChecksum()
            && message.getTypeUrl().equals(Any.pack(SealedProto.getDefaultInstance()).getTypeUrl()),
        "its checksum shows that it was altered");
    return sealed.getContent();
  }

  /** Reads Tribuo's part of a saved model, and checks its type of output. */
  @SuppressWarnings("unchecked")
  public static <T extends Output<T>> ModelDataCarrier<T> readModelData(
      ByteString bytes, Class<T> outputType) throws InvalidProtocolBufferException {
    ModelDataCarrier<?> data = ModelDataCarrier.deserialize(ModelDataProto.parseFrom(bytes));
    Object output = data.outputDomain().getDomain().iterator().next();
    require(
        outputType.isInstance(output),
        "its outputs are of type %s, not %s",
        output.getClass().getSimpleName(),
        outputType.getSimpleName());
    return (ModelDataCarrier<T>) data;
  }

  /** Reads a model that another one holds. */
  public static <M> M readNested(ByteString bytes, Class<M> type)
      throws InvalidProtocolBufferException {
    return type.cast(Model.deserialize(ModelProto.parseFrom(bytes)));
  }

  /** Writes a model, which replaces any older file only once it is whole. */
  public static void save(Model<?> model, Path file) throws IOException {
    AtomicFile.write(file, model.serialize()::writeTo);
  }

  /** Reads a model of a type from Tribuo's protocol buffer or from its Java serialization. */
  public static <M> M load(Path file, Class<M> type) throws IOException {
    String prefix = file + " is not a readable " + type.getSimpleName() + ": ";
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      in.mark(2);
      boolean isJavaSerialized = in.read() == 0xAC && in.read() == 0xED;
      in.reset();
      Object model =
          isJavaSerialized ? readJavaSerialized(in) : readProto(ModelProto.parseFrom(in));
      require(type.isInstance(model), "it holds a %s", model.getClass().getName());
      return type.cast(model);
    } catch (InvalidProtocolBufferException
        | ObjectStreamException
        | EOFException
        | ClassNotFoundException e) {
      throw new IOException(
          prefix + "it is cut off, or is not a Tribuo model file of this kind", e);
    } catch (IllegalArgumentException | IllegalStateException e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new IOException(prefix + cause.getMessage(), e);
    }
  }

  private static Object readProto(ModelProto proto) {
    require(!proto.getClassName().isEmpty(), "it holds no model");
    require(proto.hasSerializedData(), "it is cut off");
    return Model.deserialize(proto);
  }

  private static Object readJavaSerialized(InputStream in)
      throws IOException, ClassNotFoundException {
    ObjectInputStream objects = new ObjectInputStream(in);
    objects.setObjectInputFilter(MODEL_CLASSES);
    return objects.readObject();
  }
}
