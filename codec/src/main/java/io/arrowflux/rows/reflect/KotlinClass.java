package io.arrowflux.rows.reflect;

import static java.lang.invoke.MethodType.methodType;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What Kotlin knows of a class's members and Java's reflection does not: names, nullability and
 * default values. It reads the annotation {@code kotlin.Metadata}, so that users need no
 * kotlin-reflect.
 */
public final class KotlinClass {
  // Field numbers and flags, from Kotlin's metadata.proto and jvm_metadata.proto.
  private static final int CONSTRUCTORS = 8;
  private static final int PROPERTIES = 10;
  private static final int FLAGS = 1;
  private static final int NAME = 2;
  private static final int PARAMETERS = 2;
  private static final int TYPE = 3;
  private static final int SIGNATURE = 100;
  private static final int SIGNATURE_NAME = 1;
  private static final int SIGNATURE_DESCRIPTOR = 2;
  private static final int GETTER = 3;
  private static final int SETTER = 4;
  private static final int ARGUMENTS = 2;
  private static final int ARGUMENT_TYPE = 2;
  private static final int NULLABLE = 3;
  private static final int PLATFORM_BOUND = 5;
  private static final int CLASS_NAME = 6;
  private static final int PROPERTY_FLAGS = 11;
  private static final int VISIBILITY = 7 << 1;
  private static final int PUBLIC = 3 << 1;
  private static final int HAS_DEFAULT = 1 << 1;
  private static final int IS_SECONDARY = 1 << 4;

  private static final char UNUSED_TAG = 15 << 3 | 2;
  private static final String MARKER = "kotlin.jvm.internal.DefaultConstructorMarker";

  private static final ClassValue<Optional<KotlinClass>> KNOWN =
      new ClassValue<>() {
        @Override
        protected Optional<KotlinClass> computeValue(Class<?> type) {
          return Members.annotation(type, "kotlin.Metadata")
              .filter(metadata -> Members.element(metadata, "k").equals(1)) // a class
              .flatMap(metadata -> read(type, metadata));
        }
      };

  private final Class<?> type;
  private final String[] strings;
  private final List<KotlinMessage> properties;
  private final List<KotlinMessage> parameters;
  private final @Nullable Constructor<?> primary;

  private KotlinClass(Class<?> type, KotlinMessage declaration, String[] strings) {
    this.type = type;
    this.strings = strings;
    properties = declaration.messages(PROPERTIES);
    Optional<KotlinMessage> constructor =
        declaration.messages(CONSTRUCTORS).stream()
            .filter(each -> (each.integer(FLAGS, 0) & IS_SECONDARY) == 0)
            .findFirst();
    parameters = constructor.map(each -> each.messages(PARAMETERS)).orElse(List.of());
    primary = constructor.flatMap(this::find).orElse(null);
  }

  /** The primary constructor, if it is a Kotlin class that has one. */
  public static Optional<Constructor<?>> primaryConstructor(Class<?> type) {
    return KNOWN.get(type).map(kotlin -> kotlin.primary);
  }

  /** The name of a primary constructor's parameter, or of an accessor's or a field's property. */
  public static Optional<String> nameOf(AnnotatedElement member) {
    return owner(member)
        .flatMap(kotlin -> kotlin.declaration(member).map(found -> kotlin.string(found, NAME)));
  }

  /** A member's type, with what Kotlin adds to it. */
  public static JavaType refine(JavaType type, AnnotatedElement member) {
    return owner(member)
        .flatMap(
            kotlin ->
                kotlin.declaration(member).map(found -> kotlin.refine(type, found.message(TYPE))))
        .orElse(type);
  }

  /**
   * Whether the member belongs to a property that is not public in Kotlin. An internal property
   * looks public to the JVM.
   */
  static boolean isHidden(AnnotatedElement member) {
    return owner(member)
        .flatMap(kotlin -> kotlin.declaration(member))
        .filter(property -> (property.integer(PROPERTY_FLAGS, PUBLIC) & VISIBILITY) != PUBLIC)
        .isPresent();
  }

  public static boolean isValueClass(Class<?> type) {
    return !Beans.isOfTheJdk(type)
        && Stream.of(type.getDeclaredMethods())
            .anyMatch(method -> method.getName().equals("unbox-impl"));
  }

  public static boolean hasDefault(AnnotatedElement member) {
    return member instanceof Parameter
        && owner(member)
            .flatMap(kotlin -> kotlin.declaration(member))
            .filter(parameter -> (parameter.integer(FLAGS, 0) & HAS_DEFAULT) != 0)
            .isPresent();
  }

  /** Whether the parameter has no default, and takes neither null nor a primitive's zero. */
  public static boolean isRequired(Parameter parameter) {
    return !parameter.getType().isPrimitive()
        && !hasDefault(parameter)
        && !refine(JavaType.of(parameter.getType()), parameter).nullable();
  }

  /**
   * The twin of a primary constructor that fills in default values. After the parameters, it takes
   * ints with a bit set for each that is left out, and a null.
   */
  public static Constructor<?> withDefaults(Executable primary) {
    List<Class<?>> types = new ArrayList<>(List.of(primary.getParameterTypes()));
    types.removeIf(KotlinClass::isMarker);
    types.addAll(Collections.nCopies((types.size() - 1) / Integer.SIZE + 1, int.class));
    return Stream.of(primary.getDeclaringClass().getDeclaredConstructors())
        .filter(twin -> twin.getParameterCount() == types.size() + 1)
        .filter(twin -> isMarker(twin.getParameterTypes()[types.size()]))
        .filter(twin -> List.of(twin.getParameterTypes()).subList(0, types.size()).equals(types))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("its default values cannot be found"));
  }

  /**
   * The parameter that has the generic type. A constructor that takes a value class is only a
   * generated stand-in for a private constructor, which has the declared types.
   */
  static Parameter declared(Parameter parameter) {
    Executable standIn = parameter.getDeclaringExecutable();
    List<Class<?>> types = List.of(standIn.getParameterTypes());
    int index = List.of(standIn.getParameters()).indexOf(parameter);
    int last = types.size() - 1;
    return Stream.of(standIn.getDeclaringClass().getDeclaredConstructors())
        .filter(each -> index < last && isMarker(types.get(last)))
        .filter(each -> List.of(each.getParameterTypes()).equals(types.subList(0, last)))
        .map(each -> each.getParameters()[index])
        .findFirst()
        .orElse(parameter);
  }

  /**
   * Whether this is the type of the dummy last parameter that distinguishes a generated
   * constructor.
   */
  public static boolean isMarker(Class<?> type) {
    return type.getName().equals(MARKER);
  }

  private static Optional<KotlinClass> read(Class<?> type, Annotation metadata) {
    String data = String.join("", (String[]) Members.element(metadata, "d1"));
    if (!data.startsWith("\0")) { // this prefix says that each character is a byte
      return Optional.empty();
    }
    // A table of names comes first, with a length but no tag. A tag is put before it, so that it is
    // skipped like any unknown field.
    ByteBuffer bytes = ByteBuffer.wrap((UNUSED_TAG + data.substring(1)).getBytes(ISO_8859_1));
    return Optional.of(
        new KotlinClass(
            type, new KotlinMessage(bytes), (String[]) Members.element(metadata, "d2")));
  }

  private static Optional<KotlinClass> owner(AnnotatedElement member) {
    return KNOWN.get(
        (member instanceof Parameter parameter
                ? parameter.getDeclaringExecutable()
                : (Member) member)
            .getDeclaringClass());
  }

  /**
   * The Java constructor for a Kotlin one. Empty for an inner class, whose constructor takes more
   * parameters than it declares.
   */
  private Optional<Constructor<?>> find(KotlinMessage constructor) {
    String descriptor = string(constructor.message(SIGNATURE), SIGNATURE_DESCRIPTOR);
    return Stream.of(type.getDeclaredConstructors())
        .filter(
            each ->
                methodType(void.class, each.getParameterTypes())
                    .descriptorString()
                    .equals(descriptor))
        .filter(
            each ->
                Stream.of(each.getParameterTypes()).filter(taken -> !isMarker(taken)).count()
                    == parameters.size())
        .findFirst();
  }

  private Optional<KotlinMessage> declaration(AnnotatedElement member) {
    if (member instanceof Parameter parameter) {
      int index = primary == null ? -1 : List.of(primary.getParameters()).indexOf(parameter);
      return index < 0 ? Optional.empty() : parameters.stream().skip(index).findFirst();
    }
    String name = ((Member) member).getName();
    return properties.stream()
        .filter(property -> name.equals(jvmName(property, member)))
        .findFirst();
  }

  private String jvmName(KotlinMessage property, AnnotatedElement like) {
    if (like instanceof Method method) {
      int accessor = method.getParameterCount() == 0 ? GETTER : SETTER;
      return string(property.message(SIGNATURE).message(accessor), SIGNATURE_NAME);
    }
    return string(property, NAME);
  }

  private JavaType refine(JavaType java, KotlinMessage kotlin) {
    if (kotlin.integer(NULLABLE, 0) == 0 && !kotlin.has(CLASS_NAME)) {
      return java; // a type variable, which is as nullable as what it stands for
    }
    boolean nullable = kotlin.integer(NULLABLE, 0) != 0 || kotlin.has(PLATFORM_BOUND);
    Class<?> valueClass = valueClass(string(kotlin, CLASS_NAME));
    if (valueClass != null && valueClass != java.raw()) {
      return new JavaType(java.raw(), java.arguments(), nullable, java.name(), valueClass);
    }
    List<KotlinMessage> declared = kotlin.messages(ARGUMENTS);
    List<JavaType> arguments =
        declared.size() != java.arguments().size()
            ? java.arguments()
            : IntStream.range(0, declared.size())
                .mapToObj(
                    i -> refine(java.arguments().get(i), declared.get(i).message(ARGUMENT_TYPE)))
                .toList();
    return new JavaType(java.raw(), arguments, nullable, java.name());
  }

  private @Nullable Class<?> valueClass(String descriptor) {
    if (!descriptor.startsWith("L") || !descriptor.endsWith(";")) {
      return null;
    }
    String name = descriptor.substring(1, descriptor.length() - 1).replace('/', '.');
    try {
      Class<?> named = Class.forName(name, false, type.getClassLoader());
      return isValueClass(named) ? named : null;
    } catch (ClassNotFoundException onlyKnownToTheCompiler) {
      return null;
    }
  }

  private String string(KotlinMessage owner, int field) {
    return owner.has(field) ? strings[owner.integer(field, 0)] : "";
  }
}
