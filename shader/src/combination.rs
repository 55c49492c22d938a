//! Names of combinations, such as `Mesh<Skin, Wave@Deform as Ripple> + Surface<Fog?>`.

use std::fmt;

use crate::error::{ErrorKind, Result, ShaderError};

const MAX_NODES: usize = 64;
const MAX_NAME_BYTES: usize = 8192;
/// Programs that one pattern may stand for.
const MAX_COMBINATIONS: usize = 4096;

/// A skeleton and its nodes.
#[derive(Clone, Debug)]
pub(crate) struct Combination {
    pub skeleton: String,
    pub nodes: Vec<Mention>,
}

/// One node in a combination.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mention {
    pub node: String,
    pub socket: Option<String>,
    alias: Option<String>,
    is_optional: bool,
}

impl Mention {
    /// What comes before the dot in the names of its uniforms.
    pub fn owner(&self) -> &str {
        self.alias.as_deref().unwrap_or(&self.node)
    }

    fn parse(text: &str) -> Result<Self, String> {
        let (text, is_optional) = text.trim().strip_suffix('?').map_or((text, false), |rest| (rest, true));
        let mut words: Vec<_> = text.split_whitespace().collect();
        let mut alias = None;
        if let [_, .., "as", name] = words[..] {
            alias = Some(name.to_owned());
            words.truncate(words.len() - 2);
        }
        let text = words.join(" ");
        let (node, socket) = text.split_once('@').map_or((&*text, None), |(node, socket)| (node, Some(socket.trim())));
        let node = node.trim();
        let node = node.strip_suffix(".glsl").unwrap_or(node);
        if socket == Some("") {
            return Err("a socket's name is missing after \"@\"".to_owned());
        }
        for name in alias.as_deref().into_iter().chain([node]) {
            if name.is_empty() {
                return Err("a node's name is missing".to_owned());
            }
            // It becomes part of names in GLSL.
            if !name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter)) {
                return Err(format!("a node's name has only ASCII letters, digits, \"_\" and \"-\", unlike {name:?}"));
            }
        }
        Ok(Self { node: node.to_owned(), socket: socket.map(str::to_owned), alias, is_optional })
    }
}

fn malformed(name: &str, why: &str) -> ShaderError {
    ShaderError::new(ErrorKind::Compose, format!("cannot make sense of {name:?}: {why}"), None)
        .note("write it as Skeleton<Node, Node@Socket>")
}

fn past_limit(message: String) -> ShaderError {
    ShaderError::new(ErrorKind::Limit, message, None)
}

impl Combination {
    fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (skeleton, list) = match text.split_once('<') {
            Some((skeleton, rest)) => (skeleton.trim(), rest.strip_suffix('>').ok_or("it does not end with \">\"")?),
            None => (text, ""),
        };
        if skeleton.is_empty() {
            return Err("the skeleton's name is missing".to_owned());
        }
        if skeleton.contains('>') || list.contains(['<', '>']) {
            return Err("it takes one pair of angle brackets, since nodes do not nest".to_owned());
        }
        let nodes = list.split(',').filter(|_| !list.trim().is_empty()).map(Mention::parse);
        Ok(Self { skeleton: skeleton.to_owned(), nodes: nodes.collect::<Result<_, _>>()? })
    }
}

/// The one or two stages of a pattern, in which nodes may be optional.
fn parse_pattern(text: &str) -> Result<Vec<Combination>> {
    if text.len() > MAX_NAME_BYTES {
        return Err(past_limit(format!("a combination's name has at most {MAX_NAME_BYTES} bytes")));
    }
    let stages = text.split('+').map(|stage| Combination::parse(stage).map_err(|why| malformed(text, &why)));
    let stages = stages.collect::<Result<Vec<_>>>()?;
    if stages.len() > 2 {
        return Err(malformed(text, "a program has at most a vertex and a fragment shader"));
    }
    match stages.iter().map(|stage| stage.nodes.len()).find(|&count| count > MAX_NODES) {
        Some(count) => Err(past_limit(format!("a shader has at most {MAX_NODES} nodes, not {count}"))),
        None => Ok(stages),
    }
}

/// The one or two stages of a program.
pub(crate) fn parse_program(text: &str) -> Result<Vec<Combination>> {
    let stages = parse_pattern(text)?;
    if stages.iter().flat_map(|stage| &stage.nodes).any(|mention| mention.is_optional) {
        return Err(malformed(text, "\"?\" stands for several shaders, so it serves only to list or bundle them"));
    }
    Ok(stages)
}

pub(crate) fn parse_stage(text: &str) -> Result<Combination> {
    let stages = <[_; 1]>::try_from(parse_program(text)?);
    stages.map(|[stage]| stage).map_err(|_| malformed(text, "it names two stages, where one is wanted"))
}

pub(crate) fn spell(stages: &[Combination]) -> String {
    stages.iter().map(Combination::to_string).collect::<Vec<_>>().join(" + ")
}

/// The name of each program that has or lacks each optional node.
pub(crate) fn expand(pattern: &str) -> Result<Vec<String>> {
    let stages = parse_pattern(pattern)?;
    let optional = stages.iter().flat_map(|stage| &stage.nodes).filter(|mention| mention.is_optional).count();
    if optional > MAX_COMBINATIONS.ilog2() as usize {
        return Err(past_limit(format!("{optional} optional nodes make more than {MAX_COMBINATIONS} combinations")));
    }
    let subset = |mut chosen: usize| {
        let mut stages = stages.clone();
        for stage in &mut stages {
            stage.nodes.retain(|mention| {
                let is_kept = !mention.is_optional || chosen & 1 == 1;
                chosen >>= usize::from(mention.is_optional);
                is_kept
            });
        }
        spell(&stages)
    };
    Ok((0..1 << optional).map(subset).collect())
}

impl fmt::Display for Combination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.skeleton)?;
        for (index, Mention { node, socket, alias, .. }) in self.nodes.iter().enumerate() {
            write!(f, "{}{node}", if index == 0 { "<" } else { ", " })?;
            socket.iter().try_for_each(|socket| write!(f, "@{socket}"))?;
            alias.iter().try_for_each(|alias| write!(f, " as {alias}"))?;
        }
        f.write_str(if self.nodes.is_empty() { "" } else { ">" })
    }
}
