//! The numbers that the SPIR-V specification gives to what this reader knows.

pub(super) const MAGIC: u32 = 0x0723_0203;
pub(super) const HEADER_WORDS: usize = 5;
/// SPIR-V 1.6, the last that Vulkan 1.3 takes.
pub(super) const LAST_VERSION: u32 = 0x0001_0600;

pub(super) mod op {
    pub const SOURCE: u32 = 3;
    pub const NAME: u32 = 5;
    pub const MEMBER_NAME: u32 = 6;
    pub const EXT_INST: u32 = 12;
    pub const MEMORY_MODEL: u32 = 14;
    pub const ENTRY_POINT: u32 = 15;
    pub const EXECUTION_MODE: u32 = 16;
    pub const CAPABILITY: u32 = 17;
    pub const TYPE_VOID: u32 = 19;
    pub const TYPE_BOOL: u32 = 20;
    pub const TYPE_INT: u32 = 21;
    pub const TYPE_FLOAT: u32 = 22;
    pub const TYPE_VECTOR: u32 = 23;
    pub const TYPE_MATRIX: u32 = 24;
    pub const TYPE_IMAGE: u32 = 25;
    pub const TYPE_SAMPLER: u32 = 26;
    pub const TYPE_SAMPLED_IMAGE: u32 = 27;
    pub const TYPE_ARRAY: u32 = 28;
    pub const TYPE_RUNTIME_ARRAY: u32 = 29;
    pub const TYPE_STRUCT: u32 = 30;
    pub const TYPE_POINTER: u32 = 32;
    pub const TYPE_FUNCTION: u32 = 33;
    pub const CONSTANT: u32 = 43;
    pub const CONSTANT_COMPOSITE: u32 = 44;
    pub const SPEC_CONSTANT_TRUE: u32 = 48;
    pub const SPEC_CONSTANT_FALSE: u32 = 49;
    pub const SPEC_CONSTANT: u32 = 50;
    pub const SPEC_CONSTANT_COMPOSITE: u32 = 51;
    pub const FUNCTION: u32 = 54;
    pub const FUNCTION_PARAMETER: u32 = 55;
    pub const FUNCTION_END: u32 = 56;
    pub const FUNCTION_CALL: u32 = 57;
    pub const VARIABLE: u32 = 59;
    pub const IMAGE_TEXEL_POINTER: u32 = 60;
    pub const LOAD: u32 = 61;
    pub const STORE: u32 = 62;
    pub const COPY_MEMORY: u32 = 63;
    pub const ACCESS_CHAIN: u32 = 65;
    pub const PTR_ACCESS_CHAIN: u32 = 67;
    pub const ARRAY_LENGTH: u32 = 68;
    pub const DECORATE: u32 = 71;
    pub const MEMBER_DECORATE: u32 = 72;
    pub const GROUP_DECORATE: u32 = 74;
    pub const COMPOSITE_CONSTRUCT: u32 = 80;
    pub const COPY_OBJECT: u32 = 83;
    pub const SAMPLED_IMAGE: u32 = 86;
    pub const SAMPLE_IMPLICIT_LOD: u32 = 87;
    pub const SAMPLE_EXPLICIT_LOD: u32 = 88;
    pub const SAMPLE_DREF_IMPLICIT_LOD: u32 = 89;
    pub const SAMPLE_DREF_EXPLICIT_LOD: u32 = 90;
    pub const SAMPLE_PROJ_IMPLICIT_LOD: u32 = 91;
    pub const SAMPLE_PROJ_EXPLICIT_LOD: u32 = 92;
    pub const SAMPLE_PROJ_DREF_IMPLICIT_LOD: u32 = 93;
    pub const SAMPLE_PROJ_DREF_EXPLICIT_LOD: u32 = 94;
    pub const GATHER: u32 = 96;
    pub const DREF_GATHER: u32 = 97;
    pub const IMAGE_READ: u32 = 98;
    pub const IMAGE_WRITE: u32 = 99;
    pub const CONVERT_S_TO_F: u32 = 111;
    pub const F_SUB: u32 = 131;
    pub const VECTOR_TIMES_SCALAR: u32 = 142;
    pub const SHIFT_LEFT_LOGICAL: u32 = 196;
    pub const BITWISE_AND: u32 = 199;
    pub const ATOMIC_LOAD: u32 = 227;
    pub const ATOMIC_STORE: u32 = 228;
    pub const ATOMIC_EXCHANGE: u32 = 229;
    pub const ATOMIC_XOR: u32 = 242;
    pub const LABEL: u32 = 248;
    pub const KILL: u32 = 252;
    pub const RETURN: u32 = 253;
    pub const EXECUTION_MODE_ID: u32 = 331;
    pub const TERMINATE_INVOCATION: u32 = 4416;
    pub const DEMOTE_TO_HELPER_INVOCATION: u32 = 5380;
}

pub(super) mod decoration {
    pub const SPEC_ID: u32 = 1;
    pub const BUFFER_BLOCK: u32 = 3;
    pub const ROW_MAJOR: u32 = 4;
    pub const ARRAY_STRIDE: u32 = 6;
    pub const MATRIX_STRIDE: u32 = 7;
    pub const BUILT_IN: u32 = 11;
    pub const NON_WRITABLE: u32 = 24;
    pub const NON_READABLE: u32 = 25;
    pub const LOCATION: u32 = 30;
    pub const BINDING: u32 = 33;
    pub const DESCRIPTOR_SET: u32 = 34;
    pub const OFFSET: u32 = 35;
}

pub(super) mod class {
    pub const UNIFORM_CONSTANT: u32 = 0;
    pub const INPUT: u32 = 1;
    pub const UNIFORM: u32 = 2;
    pub const OUTPUT: u32 = 3;
    pub const WORKGROUP: u32 = 4;
    pub const PRIVATE: u32 = 6;
    pub const FUNCTION: u32 = 7;
    pub const PUSH_CONSTANT: u32 = 9;
    pub const STORAGE_BUFFER: u32 = 12;
}

pub(super) mod capability {
    pub const SHADER: u32 = 1;
    pub const IMAGE_CUBE_ARRAY: u32 = 34;
    pub const SAMPLED_CUBE_ARRAY: u32 = 45;
    pub const DRAW_PARAMETERS: u32 = 4427;
    pub const MULTIVIEW: u32 = 4439;
    pub const LAYER: u32 = 69;
    pub const VIEWPORT_INDEX_LAYER: u32 = 5254;
}

pub(super) mod model {
    pub const VERTEX: u32 = 0;
    pub const FRAGMENT: u32 = 4;
    pub const COMPUTE: u32 = 5;
}

pub(super) mod mode {
    pub const LOCAL_SIZE: u32 = 17;
    pub const LOCAL_SIZE_ID: u32 = 38;
}

pub(super) mod dim {
    pub const FLAT: u32 = 1;
    pub const VOLUME: u32 = 2;
    pub const CUBE: u32 = 3;
}

pub(super) const BUILT_IN_POSITION: u32 = 0;
pub(super) const BUILT_IN_WORKGROUP_SIZE: u32 = 25;
pub(super) const BUILT_IN_VERTEX_INDEX: u32 = 42;
/// ESSL and GLSL, as `OpSource` numbers them.
pub(super) const GLSL_LANGUAGES: [u32; 2] = [1, 2];

/// GLSL's name for each image format, from number 1 on. Number 0 leaves the format open.
pub(super) const IMAGE_FORMATS: &str = "rgba32f rgba16f r32f rgba8 rgba8_snorm rg32f rg16f r11f_g11f_b10f r16f rgba16 \
    rgb10_a2 rg16 rg8 r16 r8 rgba16_snorm rg16_snorm rg8_snorm r16_snorm r8_snorm rgba32i rgba16i rgba8i r32i rg32i \
    rg16i rg8i r16i r8i rgba32ui rgba16ui rgba8ui r32ui rgb10_a2ui rg32ui rg16ui rg8ui r16ui r8ui";
