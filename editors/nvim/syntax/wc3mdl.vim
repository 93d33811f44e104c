" Generated from the schema by `make editor-files`.
if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'wc3mdl'

syntax case match
syntax sync ccomment wc3mdlComment minlines=50
syntax match wc3mdlNumber display /[-+]\=\%(\<\d\+\.\=\d*\|\.\d\+\)\%([eE][-+]\=\d\+\|#\a\+\d*\)\=/
syntax match wc3mdlString display /"[^"]*"\=/
syntax match wc3mdlComment display +//.*+ contains=@Spell
syntax region wc3mdlComment start=+/\*+ end=+\*/+ contains=@Spell
highlight default link wc3mdlNumber Number
highlight default link wc3mdlString String
highlight default link wc3mdlComment Comment

syntax keyword wc3mdlBlock Anim Attachment BindPose Bitmap BlendColors Bone Camera CollisionShape ComponentSkin
syntax keyword wc3mdlBlock EventObject EventTrack FaceFX Faces Geoset GeosetAnim Glider GlobalSequences Group Groups
syntax keyword wc3mdlBlock Helper Layer Light LineLoop LineStrip Lines Material Materials Matrices Matrix Model
syntax keyword wc3mdlBlock Normals Particle ParticleEmitter ParticleEmitter2 ParticleEmitterPopcorn PivotPoints
syntax keyword wc3mdlBlock Points Polygons QuadStrip Quads RibbonEmitter SegmentColor Sequences SkinWeights
syntax keyword wc3mdlBlock SoundChannel SoundEmitter SoundFile SoundTrack Sounds TVertexAnim TVertices Tangents
syntax keyword wc3mdlBlock Target TextureAnims Textures TriangleFan TriangleStrip Triangles Version VertexGroup
syntax keyword wc3mdlBlock Vertices
highlight default link wc3mdlBlock Statement

syntax keyword wc3mdlField Alpha AmbColor AmbIntensity AnimVisibilityGuide AnimationFile AttachmentID AttenuationEnd
syntax keyword wc3mdlField AttenuationStart BlendTime BoundsRadius Color Columns CoordId DOFDistance Damping
syntax keyword wc3mdlField DecayUVAnim DontInherit Duration EmissionRate EmissiveGain EmissiveTextureID FStop
syntax keyword wc3mdlField FStopKeys FarClip FieldOfView FilterMode FocalLength FocalLengthKeys FocusDistanceKeys
syntax keyword wc3mdlField FormatVersion FresnelAlpha FresnelColor FresnelOpacity FresnelTeamColor GeosetAnimId
syntax keyword wc3mdlField GeosetId GlobalSeqId Gravity HeightAbove HeightBelow Image InTan InitVelocity Intensity
syntax keyword wc3mdlField Interval Latitude Length LevelOfDetail LevelOfDetailName LifeSpan LifeSpanUVAnim
syntax keyword wc3mdlField LinearFalloff Longitude MaterialID MaximumExtent MinimumExtent MoveSpeed Name NearClip
syntax keyword wc3mdlField NormalTextureID NumAttachments NumBones NumCollisionShapes NumEvents NumFaceFX
syntax keyword wc3mdlField NumGeosetAnims NumGeosets NumHelpers NumLights NumMeshes NumParticleEmitters
syntax keyword wc3mdlField NumParticleEmitters2 NumParticleEmittersPopcorn NumRibbonEmitters NumSoundEmitters
syntax keyword wc3mdlField ORMTextureID ObjectId Opacity OutTan Parent ParticleScaling Path Position PriorityPlane
syntax keyword wc3mdlField QuadraticFalloff Rarity ReflectionsTextureID RenderMode ReplaceableId Rotation Rows
syntax keyword wc3mdlField Scaling SelectionFlags SelectionGroup Shader ShaderTypeId ShadowCastingEnd
syntax keyword wc3mdlField ShadowCastingStart ShadowIntensity Speed SyncPoint TVertexAnimId TailDecayUVAnim
syntax keyword wc3mdlField TailLength TailUVAnim TeamColorTextureID TextureID TextureSlot Time Translation Variation
syntax keyword wc3mdlField VertexCount Visibility Width inTan intan outTan outtan
highlight default link wc3mdlField Identifier

syntax keyword wc3mdlWord AddAlpha Additive AlphaKey Ambient AmbientOcclusion BackFacesForShadows Bezier
syntax keyword wc3mdlWord BillboardLockX BillboardLockY BillboardLockZ Billboarded BillboardedLockX BillboardedLockY
syntax keyword wc3mdlWord BillboardedLockZ Blend Both Box CameraAnchored ConstantColor Cylinder Directional
syntax keyword wc3mdlWord DontInheritRotation DontInheritScaling DontInheritTranslation DontInterp DropShadow
syntax keyword wc3mdlWord EmitterUsesMDL EmitterUsesMdl EmitterUsesTGA EmitterUsesTga FullResolution Head Hermite
syntax keyword wc3mdlWord LineEmitter Linear ModelSpace Modulate Modulate2x Multiple NoDepthSet NoDepthTest
syntax keyword wc3mdlWord NonLooping None Omnidirectional Plane PopcornScaling ShadowCasting SortPrimitives
syntax keyword wc3mdlWord SortPrimsFarZ SortPrimsNearZ Sphere SphereEnvMap Squirt Tail Transparent[] TwoSided
syntax keyword wc3mdlWord Unfogged Unlit Unselectable Unshaded WrapHeight WrapWidth XYQuad
highlight default link wc3mdlWord Constant

syntax keyword wc3mdlStatic static
highlight default link wc3mdlStatic StorageClass
