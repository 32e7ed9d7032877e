package dev.wasserstein.internal.layout;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.tribuo.impl.ArrayExample;

/**
 * Reads the two arrays that Tribuo's {@link ArrayExample} shows to subclasses. Its iterator takes
 * longer for a dense image than a whole network does. The arrays can be longer than the example,
 * and must not be modified.
 */
final class FeatureArrays {
  private static final VarHandle NAMES = findField("featureNames", String[].class);
  private static final VarHandle VALUES = findField("featureValues", double[].class);

  private FeatureArrays() {}

  private static VarHandle findField(String name, Class<?> type) {
    try {
      return MethodHandles.privateLookupIn(ArrayExample.class, MethodHandles.lookup())
          .findVarHandle(ArrayExample.class, name, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Tribuo's ArrayExample has no field " + name, e);
    }
  }

  static String[] getNames(ArrayExample<?> example) {
    return (String[]) NAMES.get(example);
  }

  static double[] getValues(ArrayExample<?> example) {
    return (double[]) VALUES.get(example);
  }
}
